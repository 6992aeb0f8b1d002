"""The `browser` reader: renders a page in the user's own Chromium, which has no network but ours."""
