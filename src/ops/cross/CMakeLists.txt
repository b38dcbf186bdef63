register_operator(NAME cross)
