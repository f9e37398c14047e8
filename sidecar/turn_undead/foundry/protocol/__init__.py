"""What the module sends and is sent: requests, replies, and the views inside them."""
