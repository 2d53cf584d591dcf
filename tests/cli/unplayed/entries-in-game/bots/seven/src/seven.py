print(7)  # SECRET
