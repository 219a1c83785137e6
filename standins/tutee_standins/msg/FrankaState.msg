std_msgs/Header header
float64[6] o_f_ext_hat_k
uint8 robot_mode
