"""The client, the default client, and what they build from the settings."""
