register_operator(NAME exponential)
