"""One self-contained page that shows a filing with its roles, facts and links."""
