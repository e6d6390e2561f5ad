"""The intermediate representation shared by every stage after parsing."""
