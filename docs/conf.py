from reliableweb import __version__

project = "reliableweb"
release = __version__
html_show_copyright = False
exclude_patterns = ["_build"]

extensions = ["sphinx.ext.autodoc"]
default_role = "literal"  # docstrings put code between single backticks
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True, "undoc-members": True}
maximum_signature_line_length = 90
python_use_unqualified_type_names = True
