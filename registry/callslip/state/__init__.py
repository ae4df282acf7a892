"""What Callslip records about use and change, in the user's state folder."""
