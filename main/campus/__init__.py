"""Campus sign-in by CAS. It is an app only so that Django finds its admin pages."""
