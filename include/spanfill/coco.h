#ifndef SPANFILL_COCO_H
#define SPANFILL_COCO_H
#endif
