repo:
  namespace: kokkr
