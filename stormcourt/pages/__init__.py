"""What every page is built with: templates, errors, paging and charts."""
