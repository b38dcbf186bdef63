register_operator(NAME linear)
