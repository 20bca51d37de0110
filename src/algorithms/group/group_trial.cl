// Reports for each work-item whether the collectives of group.cl gave it the right answers.
ANYCL_GROUP_KERNEL void anycl_group_trial(global uint* is_right) {
    local uint scratch[ANYCL_SCRATCH_SIZE];
    const uint item = anycl_work_item();
    uint all;
    const uint before = anycl_uint_group_scan(scratch, item, 0, &all);
    anycl_warp_barrier();
    const uint votes = anycl_ballot(scratch, anycl_lane() <= anycl_warp());
    is_right[get_local_id(0)] = before == item * (item - 1) / 2 &&
                                all == ANYCL_GROUP * (ANYCL_GROUP - 1) / 2 &&
                                votes == (2U << anycl_warp()) - 1;
}
