ImageModel=object
