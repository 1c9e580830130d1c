worker: deskwren run
