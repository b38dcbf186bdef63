register_operator(NAME polar)
