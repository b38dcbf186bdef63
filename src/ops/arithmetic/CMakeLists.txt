register_operator(NAME arithmetic)
