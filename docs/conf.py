from reliableweb import __version__

project = "reliableweb"
release = __version__
html_show_copyright = False
exclude_patterns = ["_build"]
