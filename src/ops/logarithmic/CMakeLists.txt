register_operator(NAME logarithmic)
