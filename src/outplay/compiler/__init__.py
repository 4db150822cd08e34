def native_kernel(order, position):
    return None
