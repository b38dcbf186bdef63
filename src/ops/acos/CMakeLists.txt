register_operator(NAME acos)
