"""What things look like to a pretrained image model, in photos and on the table."""
