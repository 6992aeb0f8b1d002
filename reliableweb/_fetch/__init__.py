"""Getting a page: directly if possible, through hosted readers if not."""
