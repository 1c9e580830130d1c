"""What each command and each button does. `registry` lists them all."""
