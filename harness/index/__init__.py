"""The user's package index: where it is, and which releases it has."""
