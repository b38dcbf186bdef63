register_operator(NAME division)
