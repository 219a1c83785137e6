Fact[] facts
uint32 held  # the object that ends in the hand, or 0
