"""Part I: kNN, the Parzen density, soft nearest neighbours, and their tuning."""
