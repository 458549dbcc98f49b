/* The entry point of librdf_storage_gptkb.so. */
#include "redland/storage.h"

__attribute__((visibility("default"))) void librdf_storage_module_register_factory(librdf_world *world);

void librdf_storage_module_register_factory(librdf_world *world)
{
    storage_register(world, "gptkb");
}
