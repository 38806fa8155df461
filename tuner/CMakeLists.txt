textune_library(tuner HOT PRIVATE Eigen3::Eigen)
