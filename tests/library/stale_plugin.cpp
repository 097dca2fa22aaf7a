// All that may be asked of a plugin built for another version of the interface.
extern "C" int devsPluginInterfaceVersion() { return 0; }
