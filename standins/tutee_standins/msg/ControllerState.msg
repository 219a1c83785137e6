string name
string state
string[] claimed_interfaces
