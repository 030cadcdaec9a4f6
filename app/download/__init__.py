"""The card that asks before models are downloaded."""
