"""The array functions, in one form for NumPy's arrays and one for tensors.

The operators have PyTorch's meanings. A form here is what either library's function adds to that.
"""
