"""The two NTCIR-17 UFO systems that this project reimplements."""
