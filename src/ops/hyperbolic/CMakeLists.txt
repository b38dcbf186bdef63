register_operator(NAME hyperbolic)
