register_operator(NAME real)
