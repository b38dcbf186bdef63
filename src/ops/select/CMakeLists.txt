register_operator(NAME select)
