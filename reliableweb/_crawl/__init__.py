"""Takes in a whole site: lists its pages, and reads them."""
