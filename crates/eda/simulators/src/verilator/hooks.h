// Read before Verilator's library, so that its complaints go through the clock loop's functions.
#define VL_USER_STOP_MAYBE
#define VL_USER_WARN
void vl_stop_maybe(const char* file, int line, const char* scope, bool maybe);
void vl_warn(const char* file, int line, const char* scope, const char* message);
