"""Settings, keys and the checks on arguments. Imports no job and no provider."""
