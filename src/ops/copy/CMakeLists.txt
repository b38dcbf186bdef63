register_operator(NAME copy)
