#include <devs/plugin.h>

extern "C" int devsPluginInterfaceVersion() { return devs::pluginInterfaceVersion + 1; }
