register_operator(NAME scan)
