"""Pictures of sound, computed for just the stretch and the size at which they are shown."""
