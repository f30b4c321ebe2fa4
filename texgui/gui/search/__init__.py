"""The Search workspace: a query, its results and the marks on them."""
