"""`fuse`. A user's function runs at every call, on stand-ins that write its steps on a tape."""
