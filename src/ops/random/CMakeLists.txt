register_operator(NAME random)
