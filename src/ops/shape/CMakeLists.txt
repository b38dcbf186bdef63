register_operator(NAME shape)
